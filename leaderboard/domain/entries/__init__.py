"""A submission's way: from its files, through the quota and the queue, to its report."""
