"""What a module means: reflection, requirements, edits and the Builder."""
