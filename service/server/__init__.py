"""The processes of a running service: a supervisor, gunicorn and the job workers."""
