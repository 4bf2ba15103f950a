"""Times the questions that take most work: python tests/benchmarks/questions.py [WORD ...]

Each is asked once, in one warmed-up process, and timed in processor time. Words pick those that hold one.
"""

import sys
import time
from contextlib import closing

from assistant import Assistant

TARGET_SECONDS = 0.5
QUESTIONS = """\
how many cities are within 50 km of an airport
how many cities are within 200 km of a capital
how many cities are more than 100 km from an airport
how many airports are within 20 km of a city
how many cities in india are within 30 km of an airport
which city is farthest from an airport
which airport is farthest from a city
what is the largest city more than 100 km from an airport
what percentage of cities are within 25 km of a major airport
which country has the most cities
which state has the most cities
which city has the most airports
which country has the most cities with more than 10000 people
what is the average population of cities
what is the total population of cities in asia
what is the average elevation of cities in europe
what is the northernmost city
what is the 1000th largest city
what is the smallest city in asia
what is the largest city in each country
how many cities are in each country
what is the highest city in each continent
how many cities have no airport
how many cities are not in europe
how many cities are south of the equator
how many cities are north of paris
which city is closest to the equator
which city is farthest from london
how many cities are within 3000 km of rome
how many cities are within 50 km of the danube
what is the largest city within 100 km of the nile
which city is closest to the amazon
how many cities are west of the mississippi
what is the largest city east of the rhine
how many cities are within 20 km of the mediterranean
how many cities are within 100 km of france
which country is farthest from brazil
which river is closest to madrid
which countries are within 500 km of the volga
how many cities are within 10 km of a river
how many cities are within 50 km of a volcano
which cities are in germany
how many cities are within 50 km of the atlantic ocean
how many cities are within 300 km of germany
what is the farthest city from the nile
how many cities start with z
which city has the longest name
what is the highest city in each country
total population of cities within 100 km of an airport
which city in europe is farthest from the sea
which cities are more than 1000 km from an airport
how many cities are more than 1000 km from russia
how many cities are within 100 km of a country that borders germany
what is the largest city within 50 km of a lake
which island is farthest from an airport
which countries are more than 1000 km from the sea
what is the average elevation of cities within 100 km of the alps
how many cities in each country are within 50 km of an airport
what is the largest city without an airport in each country
what is the easternmost city in each country
""".splitlines()


def main():
    asked = [it for it in QUESTIONS if not sys.argv[1:] or any(word in it for word in sys.argv[1:])]
    missed = 0
    with closing(Assistant()) as assistant:
        assistant.warm_up()
        for question in asked:
            start = time.process_time()
            reply = assistant.conversation(never_ask=True).say(question)
            missed += (seconds := time.process_time() - start) > TARGET_SECONDS
            print(f"{seconds:5.2f} s  {reply.act:8}{question}: {reply.text[:110]!r}", flush=True)
    print(f"{missed} of {len(asked)} took over {TARGET_SECONDS} s")


if __name__ == "__main__":
    main()
