"""The value types of the public interface, and their conversion from messages."""
