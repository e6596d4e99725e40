"""Multichannel deep convolutional networks as real weights."""
