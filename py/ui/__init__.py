"""The page. Only `dom`, `app`, `api`, `gestures`, `main` and the panels touch the browser."""
