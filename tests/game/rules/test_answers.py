"""Who scores, and how much."""

import pytest

from bot.game.actions import Answer
from bot.game.events import Miscalled, Missed, NoPoints, Redelivered, Repeated, RoundEnded, Scored
from bot.game.refusals import Why
from bot.game.rules.fit import dice_in, is_plainly_chat, verdict_with_dice
from bot.game.state import Ending, Phase
from solver import Kind, Level
from tests.support.table import (
    ALICE,
    BOB,
    CAROL,
    DAVE,
    NONE,
    ONE,
    TWO,
    kinds,
    refused,
    right,
    wrong,
)


@pytest.mark.parametrize(
    ("level", "prize"), [(Level.EASY, 2), (Level.MEDIUM, 3), (Level.HARD, 4), (Level.EXPERT, 5)]
)
def test_the_win_is_worth_its_level_and_another_solution_one_point(table, level, prize):
    table.start(level=level)
    table.at(5).solve(BOB, 0)
    table.at(6).solve(CAROL, 1)
    assert table.points == {"Bob": prize, "Carol": 1}


@pytest.mark.parametrize(
    ("level", "hints", "prize"), [(Level.EXPERT, 1, 4), (Level.EXPERT, 3, 2), (Level.EASY, 3, 1)]
)
def test_each_hint_costs_the_win_a_point_but_never_its_last(table, level, hints, prize):
    table.start(level=level)
    for _ in range(hints):
        table.hint(ALICE)
    table.at(5).solve(ALICE)
    assert table.points == {"Alice": prize}


def test_a_hint_shown_after_an_answer_was_sent_costs_it_nothing(table):
    table.start()
    table.at(40).hint(ALICE)
    table.solve(BOB, stamped=39)
    assert table.points == {"Bob": 3}


def test_a_wrong_answer_is_told_why_and_can_be_followed_by_the_win(table):
    table.start()
    (missed,) = table.at(5).say(BOB, "2+2+4+5+6")
    assert missed.verdict.kind is Kind.WRONG_VALUE
    assert kinds(table.at(6).solve(BOB)) == [Scored]


@pytest.mark.parametrize("text", ["good morning", "23", "impossible", "2+2+4+5+6" * 40])
def test_chat_changes_nothing_and_gets_a_reply_only_if_sent_directly(table, text):
    table.start()
    before = table.game
    assert table.at(5).say(BOB, text) == []
    assert kinds(table.say(BOB, text, direct=True)) == [Missed]
    assert table.game is before


def test_a_repeated_idea_earns_nothing_and_says_whose_it_was(table):
    table.start()
    table.at(5).say(BOB, "4*(6-2)+2+5")
    (repeated,) = table.at(6).say(CAROL, "5+2+(6-2)x4")
    assert (repeated.original.player, repeated.own) == (BOB.id, False)
    table.at(7).solve(CAROL, 0)
    assert table.points == {"Bob": 3, "Carol": 1}


@pytest.mark.parametrize("first", ["(2+2)*6+4-5", "4*6+2+2-5"])
def test_steps_are_a_repeat_if_any_right_reading_of_them_has_been_found(table, first):
    table.start()
    table.at(5).say(BOB, first)
    (repeated,) = table.at(6).say(CAROL, "2+2=4, 4*6=24, 24+4=28, 28-5=23")
    assert repeated.original.player == BOB.id


def test_unfinished_working_is_chat_unless_it_is_sent_directly(table):
    table.start()
    before = table.game
    assert table.at(5).say(BOB, "6-2=4, 4*4=16") == [] and table.game is before
    (missed,) = table.say(BOB, "6-2=4, 4*4=16", direct=True)
    assert missed.verdict.unused == (2, 5)


def test_an_answer_in_words_is_recognised_as_one_for_this_roll(table):
    table.start()
    text = "Four times six minus five plus 二 plus two"
    assert not is_plainly_chat(table.game, text)
    assert dice_in(text, table.game) == 5
    assert verdict_with_dice(table.game, text).correct
    assert verdict_with_dice(table.game, "4*6=24, 2+2+5=9").left_over == (24, 9)
    assert verdict_with_dice(table.game, "4*6=24, 2+2+6=10") is None


def test_a_player_scores_once_a_round(table):
    table.start()
    table.at(5).solve(BOB, 0)
    assert table.at(6).solve(BOB, 0)[0].own
    assert table.at(7).solve(BOB, 1)[0].why is NoPoints.ALREADY_SCORED
    table.at(8).solve(CAROL, 1)
    assert table.points == {"Bob": 3, "Carol": 1}


class TestGrace:
    def test_in_a_match_it_lasts_to_its_last_millisecond(self, table):
        table.start(mode="match")
        table.at(5).solve(BOB, 0)
        assert kinds(table.at(15).solve(CAROL, 1)) == [Scored]
        assert table.at(15.001).solve(DAVE, 2)[0].why is NoPoints.LATE

    def test_a_last_second_win_still_leaves_the_others_all_of_it(self, table):
        table.start()
        table.at(119).solve(BOB, 0)
        assert table.run_until(129) == []
        assert kinds(table.solve(CAROL, 1)) == [Scored]

    def test_it_ends_early_when_every_solution_is_found(self, table):
        table.start(puzzle=TWO)
        assert kinds(table.at(5).solve(BOB, 0)) == [Scored]
        assert kinds(table.at(6).solve(CAROL, 1)) == [Scored, RoundEnded]

    @pytest.mark.parametrize("terms", [{"puzzle": ONE}, {"grace": 0}])
    def test_there_is_none_with_one_solution_or_when_turned_off(self, table, terms):
        table.start(**terms)
        assert kinds(table.at(5).solve(BOB)) == [Scored, RoundEnded]
        assert table.round.ending is Ending.SOLVED

    def test_a_stop_keeps_the_win_and_counts_only_what_was_already_sent(self, table):
        table.start()
        table.at(5).solve(BOB, 0)
        table.at(8).stop(ALICE)
        table.at(9).solve(CAROL, 1, stamped=7)
        table.solve(DAVE, 2)
        assert table.points == {"Bob": 3, "Carol": 1}


class TestOrderOfDelivery:
    @pytest.mark.parametrize("puzzle", [TWO, ONE])
    def test_of_answers_in_one_instant_the_first_delivered_wins(self, table, puzzle):
        table.start(puzzle=puzzle)
        for player in (BOB, CAROL, DAVE):
            table.at(5).solve(player)
        assert table.points == {"Bob": 3}

    @pytest.mark.parametrize("solution", [0, 1])
    def test_an_earlier_stamp_that_arrives_later_shares_the_win(self, table, solution):
        table.start()
        table.at(5).solve(BOB, 0)
        table.at(6).solve(CAROL, solution, stamped=4)
        assert table.points == {"Bob": 3, "Carol": 3}
        assert table.round.grace_ends == 15_000

    @pytest.mark.parametrize("stamps", [(3, 4), (4, 3)])
    def test_everybody_stamped_before_the_winner_shares_in_any_order(self, table, stamps):
        table.start(puzzle=ONE)
        table.at(5).solve(BOB)
        table.solve(CAROL, stamped=stamps[0])
        table.solve(DAVE, stamped=stamps[1])
        assert table.points == {"Bob": 3, "Carol": 3, "Dave": 3}

    def test_a_held_up_answer_that_ends_the_round_shuts_out_no_other(self, table):
        table.start(puzzle=TWO)
        table.at(5).solve(BOB, 0)
        assert RoundEnded in kinds(table.solve(CAROL, 1, stamped=3))
        table.solve(DAVE, 0, stamped=4)
        assert table.points == {"Bob": 3, "Carol": 3, "Dave": 3}

    def test_a_winner_cannot_share_with_themselves(self, table):
        table.start()
        table.at(5).solve(BOB, 0)
        table.solve(BOB, 0, stamped=4)
        table.solve(BOB, 1, stamped=3)
        assert table.points == {"Bob": 3}

    def test_a_solution_in_the_grace_period_is_never_shared(self, table):
        table.start()
        table.at(5).solve(BOB, 0)
        table.at(8).solve(CAROL, 1)
        assert kinds(table.solve(DAVE, 1, stamped=7)) == [Repeated]

    def test_an_answer_delivered_twice_scores_once(self, table):
        table.start()
        table.at(5).solve(BOB)
        assert kinds(table.do(table.chat[-1])) == [Redelivered]
        assert table.points == {"Bob": 3}


class TestTimestamps:
    def test_the_deadline_goes_by_the_stamp_and_not_by_arrival(self, table):
        table.start()
        assert table.at(121).solve(BOB, stamped=120.001)[0].why is NoPoints.LATE
        table.solve(CAROL, stamped=120)
        assert table.points == {"Carol": 3}
        assert table.round.time_of(table.round.win) == 120_000

    def test_an_answer_held_up_past_the_end_wins_without_reopening_the_round(self, table):
        table.start()
        table.run_until(125)
        assert kinds(table.solve(BOB, 0, stamped=119)) == [Scored]
        assert table.solve(CAROL, 1)[0].why is NoPoints.LATE
        assert table.game.phase is Phase.OVER

    def test_after_the_end_a_wrong_answer_passes_in_silence_and_a_right_one_is_late(self, table):
        table.start()
        table.run_until(125)
        assert table.miss(BOB) == []
        assert table.at(200).solve(BOB)[0].why is NoPoints.LATE
        assert table.submit(BOB)[0].why is NoPoints.LATE

    @pytest.mark.parametrize("text", ["2+2+4+5+6", "hello"])
    def test_any_other_direct_answer_after_the_end_is_refused(self, table, text):
        table.start()
        table.run_until(200)
        with refused(Why.ROUND_OVER):
            table.say(BOB, text, direct=True)

    def test_a_message_sent_before_the_roll_was_posted_is_ignored(self, table):
        table.start(post=False)
        table.at(1).post()
        assert table.at(2).solve(BOB, stamped=0.5) == []

    def test_a_wrong_answer_to_the_last_roll_is_not_held_against_the_next(self, table):
        table.start(mode="endless")
        table.tick()
        table.tick(post=False)
        assert table.miss(BOB) == []

    def test_an_edit_counts_from_its_own_moment(self, table):
        table.start()
        table.at(3).miss(BOB)
        first_try = table.chat[-1]
        table.at(5).solve(CAROL, 0)
        assert kinds(table.at(6).solve(BOB, 0, editing=first_try)) == [Repeated]
        table.at(7).solve(BOB, 1, editing=first_try)
        assert table.points == {"Carol": 3, "Bob": 1}

    def test_editing_a_winning_message_neither_scores_again_nor_loses_the_win(self, table):
        table.start()
        table.at(5).solve(BOB, 0)
        table.at(6).solve(BOB, 1, editing=table.chat[-1])
        table.at(7).miss(BOB, editing=table.chat[-1])
        assert table.points == {"Bob": 3}

    def test_a_form_opened_for_one_roll_cannot_answer_the_next(self, table):
        table.start(mode="endless")
        round_id = table.game.id, 1
        table.next_round()
        answer = Answer(BOB, table.now, round_id, text=right(table.game), source=1, direct=True)
        assert table.do(answer)[0].why is NoPoints.LATE
        table.miss(BOB)
        for _ in range(4):
            table.next_round()
            table.miss(BOB)
        with refused(Why.ROUND_OVER):
            table.do(answer)


class TestReplay:
    @pytest.mark.parametrize("until", [9, 30], ids=["open", "over"])
    def test_reading_a_whole_round_back_changes_nothing(self, table, until):
        table.start(blind=True)
        table.at(1).miss(BOB)
        table.at(2).say(DAVE, "impossible")
        table.at(3).miss(BOB)
        table.at(4).solve(BOB, 0)
        table.at(5).solve(CAROL, 0)
        table.at(6).solve(CAROL, 1)
        table.at(7).solve(DAVE, 2)
        table.at(8).solve(BOB, 3)
        table.run_until(until)
        before = table.game
        table.replay()
        assert table.game == before
        assert table.round.attempts == 7
        assert table.points == {"Bob": 3, "Carol": 1}

    def test_a_held_up_wrong_answer_does_not_turn_back_when_a_player_last_answered(self, table):
        table.start()
        table.at(9).miss(BOB)
        table.miss(BOB, stamped=2)
        assert table.round.answered == {BOB.id: 9_000}

    def test_answers_sent_while_the_bot_was_down_count_as_they_would_have(self, table):
        table.start()
        table.at(3_600)
        table.solve(BOB, 0, stamped=50)
        table.solve(CAROL, 1, stamped=58)
        table.solve(DAVE, 2, stamped=121)
        table.tick()
        assert table.points == {"Bob": 3, "Carol": 1}
        assert table.round.ending is Ending.SOLVED


class TestImpossibleRolls:
    @pytest.mark.parametrize("call", ["impossible", " Impossible! ", "<@1> **impossible**", "無理"])
    def test_a_true_call_wins_as_a_medium_roll_and_ends_the_round(self, table, call):
        table.start(puzzle=NONE, blind=True)
        assert kinds(table.at(5).say(BOB, call)) == [Scored, RoundEnded]
        table.say(CAROL, call)
        assert table.points == {"Bob": 3}

    def test_the_word_in_a_sentence_is_chat(self, table):
        table.start(puzzle=NONE, blind=True)
        assert table.at(5).say(BOB, "this looks impossible") == []

    def test_a_false_call_sits_the_player_out(self, table):
        table.start(blind=True)
        assert kinds(table.at(5).say(BOB, "impossible")) == [Miscalled]
        assert table.at(6).solve(BOB)[0].why is NoPoints.SITTING_OUT

    @pytest.mark.parametrize("puzzle", [NONE, ONE])
    def test_a_call_from_somebody_sitting_out_tells_the_others_nothing(self, table, puzzle):
        table.start(puzzle=puzzle, blind=True)
        table.at(1).look(BOB)
        assert table.at(2).say(BOB, "impossible")[0].why is NoPoints.SITTING_OUT

    @pytest.mark.parametrize("puzzle", [NONE, ONE])
    def test_a_call_made_before_the_next_roll_is_on_show_is_no_free_guess(self, table, puzzle):
        table.start(mode="endless", puzzle=puzzle, blind=True)
        table.tick()
        table.tick(post=False)
        assert table.say(BOB, "impossible") == []


@pytest.mark.parametrize("correct", [True, False])
def test_an_answer_by_an_expired_interaction_scores_or_else_changes_nothing(table, correct):
    table.start()
    before, text = table.game, (right if correct else wrong)(table.game)
    table.at(30).do(Answer(BOB, 20_000, text=text, source=1, direct=True, expired=True))
    assert table.points == ({"Bob": 3} if correct else {})
    assert [find.at for find in table.round.finds] == [20_000] if correct else table.game is before
