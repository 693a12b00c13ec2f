import logging

from cli.logs import PrivateFormatter


def logged(error):
    record = logging.makeLogRecord({"msg": "It failed", "exc_info": (type(error), error, error.__traceback__)})
    return PrivateFormatter().format(record)


def test_an_exception_is_logged_without_the_words_it_quotes():
    verse = "my secret " + "verse"
    try:
        try:
            {}[verse]
        except KeyError as cause:
            raise ValueError(verse) from cause
    except ValueError as error:
        line = logged(ExceptionGroup(verse, [error]))

    assert verse not in line and all(part in line for part in ("ValueError", "KeyError", "test_logs.py"))


def test_a_reply_token_in_an_address_is_masked():
    line = logged(OSError("Cannot write to /api/v10/webhooks/123/aW50ZXJh-Y3Rpb24_/messages/4"))

    assert line.endswith("/webhooks/123/…/messages/4)")
