"""From stored scores to standings, and every view and export of them."""
