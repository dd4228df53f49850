"""Reads mesh and image files."""
