"""Assembly without its strings and comments, which `str.split` can then take apart."""

from collections.abc import Iterator

from spvtables._assembler.lexer import STRING, line_end

_BATCH_SIZE = 1 << 15


def plain_batches(text: str, strings: dict[str, str]) -> Iterator[str]:
    """Whole lines, a few at a time, so that the text is never copied as a whole.

    Each string gives way to a stand-in that has no spaces and is no valid token. `strings` gets
    the string under its stand-in.
    """
    end, position, size = line_end(text), 0, len(text)
    quote = comment = -1
    while position < size:
        parts = []
        stop = _find(text, end, position + _BATCH_SIZE)
        while position < stop:
            # str.find runs over libclc's text in under 1 ms; a regular expression takes 30.
            if quote < position:
                quote = _find(text, '"', position)
            if comment < position:
                comment = _find(text, ";", position)
            start = min(quote, comment, stop)
            parts.append(text[position:start])
            if start == stop:
                position = stop
            elif string := STRING.match(text, start):
                parts.append(f'"{len(strings)}?')
                strings[parts[-1]] = string[0]
                position = string.end()
                stop = stop if position <= stop else _find(text, end, position)
            else:
                position = _find(text, end, start)
        yield "".join(parts)


def _find(text: str, character: str, start: int) -> int:
    found = text.find(character, start)
    return len(text) if found < 0 else found
