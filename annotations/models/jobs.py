"""Work that goes on in the background, kept in the database so that a lost message loses nothing."""
