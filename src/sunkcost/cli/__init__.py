"""The command line: thin fronts over the library. Heavy imports wait inside each command."""
