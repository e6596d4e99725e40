"""For this function and this accuracy, which network is smallest?"""
