"""A thread's stored answers, worked out again at the values where a person left them."""
