wits_add_subfolders()
