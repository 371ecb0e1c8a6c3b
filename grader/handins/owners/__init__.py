"""Says whose each file is: by the teacher's list, by a download's layout, or by where it lies."""
