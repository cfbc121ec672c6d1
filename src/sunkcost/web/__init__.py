"""The web app. `routes/` is the JSON API, `static/` is the page that uses it, and the rest serves both."""
