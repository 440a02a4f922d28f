"""Text to IR and back: the lexer, the parser, the printer and assembly formats."""
