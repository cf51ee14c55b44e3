"""What lies behind the instrument "Your code": the texts, and the two sides of the worker that runs them."""
