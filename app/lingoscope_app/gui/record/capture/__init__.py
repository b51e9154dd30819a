"""The recording page: free takes, guided sessions and live identification."""
