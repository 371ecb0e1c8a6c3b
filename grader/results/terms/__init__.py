"""A class's marks over several results folders."""
