"""What students are given: their folder, and the page in which they practise with no install."""
