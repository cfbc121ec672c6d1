"""Who shoots. An agent is given positions, never a hidden fleet or the referee."""
