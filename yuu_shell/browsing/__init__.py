"""Web pages on the canvas. They run in the user's own browser, and only pictures of them reach the window."""
