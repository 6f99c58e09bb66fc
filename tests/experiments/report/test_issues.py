"""The order in which a report tells its issues."""

from experiments.report.issues import FEWEST_GAMES, Issue, Topic, ranked


def issue(name, severity, **fields):
    usual = {"about": Topic.CHARACTER, "players": 2, "games": FEWEST_GAMES, "command": ""}
    return Issue(name=name, severity=severity, **usual | fields)


def names(issues):
    return "".join(issue.name for issue in ranked(issues))


def test_a_marked_headline_takes_the_place_of_a_worse_issue_and_the_headlines_stay_worst_first():
    issues = [issue("e", 0.1, is_headline=True), issue("d", 0.2), issue("c", 0.3), issue("b", 0.4), issue("a", 0.5)]
    assert names(issues) == "abecd"


def test_an_issue_that_follows_from_another_comes_last_however_severe():
    assert names([issue("b", 0.9, follows="a", is_headline=True), issue("a", 0.1), issue("c", 0.2)]) == "cab"


def test_an_issue_needs_enough_games_at_each_of_its_tables():
    assert names([issue("a", 0.5, tables=2), issue("b", 0.1)]) == "b"


def test_what_all_players_find_comes_before_what_only_some_do():
    assert names([issue("b", 0.9, is_agreed=False), issue("a", 0.1)]) == "ab"
