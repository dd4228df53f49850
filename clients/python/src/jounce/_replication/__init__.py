"""Follows a world by its snapshots, and drives a vehicle in it by inputs."""
