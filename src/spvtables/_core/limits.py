"""Every limit on input, with its reason. docs/limits.md lists the same."""

# The format's own: a word has 32 bits, and an instruction's first word counts its words in 16.
MAX_WORD = 0xFFFFFFFF
MAX_INSTRUCTION_WORDS = 0xFFFF

# A hundred times the largest real module that we know of, so that a wrong file or an endless
# stream is refused before it fills memory. `max_size=` raises it.
MAX_INPUT_SIZE = 256 * 1024 * 1024

# A type's friendly name holds those of its parts, and could double with each level.
MAX_FRIENDLY_NAME = 256

# `nested_indent` makes text quadratic in the depth. The specification allows 1,023 nested
# constructs, of two levels each; a function that is deeper stops being indented at 32 levels.
MAX_INDENT_LEVEL = 2046
INDENT_LEVEL_WHEN_TOO_DEEP = 32

# Nested arrays multiply their lengths, so a descriptor count stops growing here.
MAX_DESCRIPTOR_COUNT = 1 << 64

# `HostLayout` follows a block's types by recursion, as numpy and ctypes do. Empty structs take no
# bytes, so nothing else bounds how many of them a block unpacks into.
MAX_LAYOUT_DEPTH = 100
MAX_EMPTY_STRUCTS = 1000

# Structs that hold structs multiply their members, so the commands spell out no more than this.
MAX_NESTED_ROWS = 10_000

# How many locations of a variable are listed. Devices have 32 or so.
MAX_LOCATIONS = 1024

# One cause can make thousands of instructions wrong, and nobody reads on that far.
MAX_PROBLEMS = 100

# A line of source is repeated for each run of its instructions, and a minified shader is one line.
MAX_SHOWN_LINE = 240

# `dot` gives up on a block that is some thousands of lines tall, and on boxes nested too deeply.
MAX_DRAWN_LINES = 1000
MAX_DRAWN_DEPTH = 32

# A notebook stores what it shows, so a large module or graph shows only its start.
MAX_NOTEBOOK_ROWS = 200

# How much of a user's token or line an error message repeats.
MAX_QUOTED = 100

# `run` holds the variables of at least one workgroup at a time. Devices give one about 64 KiB.
MAX_RUN_MEMORY = 256 * 1024 * 1024

# How many rounds of loops and calls an invocation may take. `max_steps=` raises it.
MAX_STEPS = 250_000

# What a shader prints is kept, and every invocation of a large dispatch may print.
MAX_PRINTED_LINES = 1_000_000

# A trace stores each line that one invocation runs, and keeps the last of them.
MAX_TRACE_LINES = 100_000

# To bound memory and time, the race check takes an acquire to order everything once a run has had
# this many releases, or once it has followed this many of them to explain accesses.
MAX_RELEASES = 500_000
MAX_ORDER_SEARCH = 5_000_000
