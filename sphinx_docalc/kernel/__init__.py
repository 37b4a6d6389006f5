"""The small part that decides what is true. Everything else only proposes."""
