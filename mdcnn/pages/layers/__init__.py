"""One input on its way through the layers."""
