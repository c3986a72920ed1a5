def test_message_syntax_comes_back_whole(start):
    expected = {
        "&Water": "&atim",
        "Hello, :name": "atim, :name",
        "dog | {count} dogs": "atim | {count} atim",
        "{{PLURAL:$1|dog|$1 dogs}}": "{{PLURAL:$1|atim|$1 atim}}",
    }
    body = start()[0].translate({source: source for source in expected}).json()
    assert body["translations"] == expected
