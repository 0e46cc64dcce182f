from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from firmware_bridge.protocol import MAX_LINE_BYTES, Colours, Hello, LineReader, Presence, encode

seeded = settings(
    derandomize=True, database=None, deadline=None, max_examples=80, suppress_health_check=list(HealthCheck)
)
numbers = st.integers(0, 255)
counts = st.tuples(*[st.integers(0, 65535)] * 4)
messages = st.one_of(
    st.builds(Hello, numbers, st.text("0123456789.abc", max_size=8)),
    st.builds(Presence, numbers, st.tuples(*[st.sampled_from([True, False, None])] * 7)),
    st.builds(Colours, numbers, st.tuples(*[st.none() | counts] * 7)),
)


def line(body):
    checksum = 0
    for byte in body:
        checksum ^= byte
    return b"$%s*%02x\n" % (body, checksum)


def test_the_lines_of_the_protocol():
    assert encode(Presence(7, (False, True, False, False, True, False, None))) == b"$TSP,7,010010?*5F\r\n"
    assert LineReader().feed(line(b"TSH,1,1.0") + line(b"TSC,255,1:2:3:4,?,?,?,?,?,?")) == [
        Hello(1, "1.0"),
        Colours(255, ((1, 2, 3, 4), *[None] * 6)),
    ]


def test_a_good_checksum_does_not_make_a_bad_line_valid():
    bodies = [b"TSP,1,000000", b"TSP,1,00000000", b"TSP,256,0000000", b"TSP,-1,0000000", b"TSP,1,000000x", b"TSP"]
    bodies += [b"TSC,1,1:2:3,?,?,?,?,?,?", b"TSC,1,1:2:3:65536,?,?,?,?,?,?", b"TSC,1,?", b"GPGGA,1,0000000"]
    assert LineReader().feed(b"".join(map(line, bodies))) == []


@seeded
@given(st.lists(st.tuples(st.binary(max_size=20), messages, st.integers(0, 9)), max_size=4), st.integers(1, 300))
def test_every_whole_line_is_found_once_amid_noise_and_half_lines_however_it_is_cut(parts, size):
    data = b"".join(noise + encode(message)[:half] + encode(message) for noise, message, half in parts)
    reader = LineReader()
    found = [message for at in range(0, len(data), size) for message in reader.feed(data[at : at + size])]
    assert found == [message for _, message, _ in parts]


@seeded
@given(messages, st.integers(0, 999), st.integers(1, 255))
def test_no_change_of_one_byte_gives_another_message(message, place, change):
    data = bytearray(encode(message))
    data[place % len(data)] ^= change
    assert LineReader().feed(bytes(data)) in ([], [message])


@seeded
@given(st.sampled_from([b"TSP,", b"TSC,", b"TSH,"]), st.text("0129,:?-+_ e", max_size=40))
def test_any_body_is_either_refused_or_can_be_sent_again(kind, rest):
    found = LineReader().feed(line(kind + rest.encode()))
    assert LineReader().feed(b"".join(map(encode, found))) == found


def test_an_endless_line_is_not_kept():
    reader = LineReader()
    assert reader.feed(b"$TSC," + b"1" * 1_000_000) == []
    assert len(reader._pending) <= MAX_LINE_BYTES + 3
    assert reader.feed(encode(Hello(1, "x"))) == [Hello(1, "x")]
