def names(reply):
    return {value["name"] for value in reply.values}


def test_halfway(say):
    reply = say("what is halfway between chicago and denver")
    assert names(reply) <= {"Lincoln", "Omaha"} and "from Chicago" in reply.text and reply.fields["path"]


def test_nothing_is_halfway_across_an_ocean(say):
    reply = say("what is halfway between lisbon and chicago", never_ask=True)
    assert reply.act == "decline" and "no road" in reply.text


def test_within_a_drive(say):
    near, far = say("what is within an hour's drive of lyon"), say("what is within three hours' drive of lyon")
    assert "Saint-Étienne" in names(near) and "Geneva" not in names(near)
    assert "Geneva" in names(far) and not {"Lyon", "Paris"} & names(far)
    assert far.fields["partial"] and "estimates" in far.text
