from kombu import Connection

from medu.folder_broker import Transport


def test_a_message_cannot_be_taken_until_it_is_whole(tmp_path):
    options = dict.fromkeys(["data_folder_in", "data_folder_out"], str(tmp_path))
    with Connection(transport=Transport, transport_options=options) as connection:
        queue = connection.SimpleQueue("reading", no_ack=True)

        class WaitingWhileWritten:
            def __json__(self):
                return queue.qsize()

        queue.put("wake up", headers={"waiting": WaitingWhileWritten()})
        message = queue.get_nowait()
    assert (message.payload, message.headers) == ("wake up", {"waiting": 0})
