"""The lower half of the Train page: many short runs, to find out why a design works."""
