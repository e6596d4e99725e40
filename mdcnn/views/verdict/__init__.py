"""How a trained network stands against its rivals, where no construction is known.

Overview, Errors and Compare take these views for classes, signals and images.
"""
