"""The load test: many players, each driving a car and watching its world within a budget."""
