"""The application: commands, the web page and the services behind both."""
