"""Mesos's v1 HTTP scheduler and executor APIs, in JSON. Nothing here knows of pages."""
