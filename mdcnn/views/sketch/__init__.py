"""A curve or samples that the visitor draws by hand. They become a table like any other."""
