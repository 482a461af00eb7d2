"""From a file to the fundus in it: the one copy that training and serving share."""
