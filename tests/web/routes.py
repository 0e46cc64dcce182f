"""Every route of a server, so that a test of them all takes in the ones added later."""

import re

from web.app import create_app


def routes_for(server, method):
    return [rule for rule in create_app(server.site).url_map.iter_rules() if method in rule.methods]


def some_path(rule, number=1, word="cut"):
    """A path that reaches the route: its first choice where it has some, or else this number or word."""

    def part(found):
        if choice := re.match(r"any\('?([\w-]+)", found[1]):
            return choice[1]
        return str(number) if found[1].startswith("int:") else word

    return re.sub("<([^>]*)>", part, rule.rule)
