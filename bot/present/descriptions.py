"""What Discord shows about each slash command and option. Each has at most 100 characters."""

from bot.present.language import marked

COMMANDS = {
    "jamaica": marked("The dice-arithmetic game"),
    "roll": marked("Roll the dice: the first to make the target wins"),
    "answer": marked("Answer the open roll, or your daily, practice or homework puzzle"),
    "hint": marked("Show one step toward a solution, for a smaller prize"),
    "solutions": marked("List the solutions of the latest roll, or of any puzzle"),
    "stop": marked("End the game in this channel"),
    "match": marked("Play several rounds for a podium, or challenge somebody to a duel"),
    "party": marked("Several rounds in which everybody who solves the roll scores"),
    "endless": marked("Play roll after roll, until somebody stops it"),
    "hunt": marked("Five minutes to find as many different solutions as you can"),
    "practice": marked("Practise in private, with free hints, at a level that follows you"),
    "homework": marked("Set the same puzzles for a class to solve in private, and get a report"),
    "daily": marked("Play today's puzzle in private, against the clock"),
    "leaderboard": marked("Show this server's best players"),
    "stats": marked("Show a player's points, rating, streak and times"),
    "odds": marked("Show the chance that a roll can be solved"),
    "privacy": marked("See, download or delete what is stored about you"),
    "help": marked("Show how to play"),
    "jamaica-admin": marked("Manage Jamaica in this server"),
    "settings": marked("Show or change this server's settings"),
    "check": marked("List what the bot lacks in this channel"),
    "points": marked("Correct a player's score"),
    "player": marked("See a player's recent scores, and void, reset or bar"),
    "season": marked("End the season with a podium, and start the leaderboards afresh"),
    "export": marked("Download the scores as a CSV file"),
    "prob": marked("Exact dice odds, with a chart"),
    "d7": marked("Roll a fair 7-sided die, made from a 5-sided one"),
}

#: By option, or by command and option where one name means several things.
#: The options of `settings` are described in `bot.game.settings`.
OPTIONS = {
    "seconds": marked("How long a round lasts, from 10 to 3,600 seconds"),
    "fractions": marked("Whether a step may be a fraction"),
    "dice": marked("The five white dice, like 2 2 4 5 6"),
    "target": marked("The total of the black dice, like 23"),
    "steps": marked("Whether to show each solution step by step"),
    "practice difficulty": marked("How hard the puzzles are; it follows you if left out"),
    "homework difficulty": marked("How hard the puzzles are; easy and medium if none is set"),
    "difficulty": marked("How hard the rolls are"),
    "expression": marked("Your answer, using each die once, in up to 300 characters"),
    "rounds": marked("How many rounds, up to 50; 5 if left out"),
    "teams": marked("How many teams to play in, from 2 to 4; none if left out"),
    "operators": marked("Only puzzles that these signs can solve, like + - or + - x"),
    "paced": marked("For a lesson: it waits for you after each round, and has a report"),
    "puzzles": marked("How many puzzles, up to 20; 5 if left out"),
    "days": marked("In how many days it is due, up to 30; 7 if left out"),
    "opponent": marked("Who to challenge to a duel"),
    "period": marked("The time to count points, wins or daily puzzles over"),
    "by": marked("What to rank by"),
    "season": marked("Which season; the current one if left out"),
    "player": marked("Which player"),
    "points": marked("Points to add, or with a minus, to take away"),
    "prob dice": marked(
        "A number of d6, or notation like 2d8+1 or 4d6kh3>=15, in up to 1,000 characters"
    ),
    "sum": marked("The total to ask about, like 8, >=15 or 10..12, in up to 1,000 characters"),
    "count": marked("How many rolls, up to 100"),
    "method": marked("How rolls of the d5 become rolls of the d7"),
    "check": marked("Test both dice with 1,000,000 calls"),
}

ANY_LEVEL = marked("Any")
AUTOMATIC_LANGUAGE = marked("Automatic")
METHODS = {
    "rejection": marked("Rejection: two rolls, sometimes rolled again"),
    "recycle": marked("Recycle: reuses leftover randomness"),
}
