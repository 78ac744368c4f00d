"""What the past shows, as JSON for the pages: effects, the tree, rules and telling columns."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

from predictions.enrolment.forecasting.history import MIN_GROUP, Coding, History
from predictions.enrolment.forecasting.methods import MAX_QUESTIONS, Regression, RoughSets, Tree
from predictions.mining import id3
from predictions.mining.binning import Bands, cross_count
from predictions.mining.roughsets import (
    ALL_REDUCTS_UP_TO,
    DecisionRule,
    DecisionTable,
    classes,
    first_rows,
)

Json = dict[str, Any]

_EFFECT_ROWS = 500
_SHOWN_LEAVES = 30
_SHOWN_COLUMNS = 6
_SHOWN_REDUCTS = 20
# Of rules for enrolling, and again of rules against.
_SHOWN_POSSIBLE_RULES = 3
_SHOWN_CERTAIN_RULES = 2
_SHORTENED_RULES = 40  # shortening one takes a pass over the table for each of its conditions
_LEAST_SURPRISE = 2  # standard errors


class PastEvidence:
    def __init__(self, past: History) -> None:
        self.past = past
        self.coding = Coding(past.table)
        self.codes = self.coding.codes(past.table)
        self.decisions = DecisionTable(self.codes, past.enrolled)
        self.telling_columns = RoughSets(past).columns

    def to_json(self) -> Json:
        reducts = self.decisions.reducts()
        return {
            "effects": self._effects(),
            "tree": self._tree(),
            "rules": self._rules(reducts[0]),
            "columns": self._columns(reducts),
            "reducts": [self._names(reduct) for reduct in reducts[:_SHOWN_REDUCTS] if reduct],
            "telling": self._names(self.telling_columns),
            "reduct_count": len(reducts) if len(self.coding.names) <= ALL_REDUCTS_UP_TO else None,
            "approximation": self._approximation(),
            "matrix": self._matrix(),
        }

    def _condition(self, column: int, code: int) -> Json:
        """What a code stands for: a word, any other word, a blank or a band of numbers."""
        name, coder = self.coding.names[column], self.coding.coders[column]
        if isinstance(coder, Bands):
            if code == coder.gap:
                return {"column": name, "value": ""}
            at_least, under = coder.bounds(code)
            return {"column": name, "at_least": at_least, "under": under}
        if code == coder.other:
            return {"column": name, "other": True, "than": list(coder.values)}
        return {"column": name, "value": coder.values[code]}

    def _conditions(self, tests: Iterable[tuple[int, int]]) -> list[Json]:
        return [self._condition(column, code) for column, code in tests]

    def _names(self, columns: tuple[int, ...]) -> list[str]:
        return [self.coding.names[column] for column in columns]

    def _tree(self) -> Json:
        """As deep as a picture can bear."""
        root = Tree(self.past).root
        paths = [path for path, _ in root.leaves()]
        depth = MAX_QUESTIONS
        while depth > 1 and len({path[:depth] for path in paths}) > _SHOWN_LEAVES:
            depth -= 1
        return self._node(root, depth) | {"shortened": depth < max(map(len, paths))}

    def _node(self, node: id3.Node, depth: int) -> Json:
        drawn: Json = {"enrolled": node.counts[1], "total": node.total}
        if node.column is None or not depth:
            return drawn
        branches = []
        for code, branch in node.branches.items():
            condition = self._condition(node.column, code)
            branches.append(self._node(branch, depth - 1) | {"condition": condition})
        name = self.coding.names[node.column]
        return drawn | {"column": name, "gain": node.gain, "branches": branches}

    def _effects(self) -> list[Json]:
        """How the regression's rate would move if everyone had a value, all else unchanged."""
        model = Regression(self.past)
        sample = self.past.sample(_EFFECT_ROWS).table
        usual_rate = model.predict(sample).mean()
        effects: list[Json] = []
        for column, name in enumerate(self.coding.names):
            codes = self._nameable_codes(column)
            if len(codes) < 2:
                continue
            # One copy of the sample for each code, forecast in a single call.
            copies = [sample.assign(**{name: self._typical(column, code)}) for code in codes]
            rates = model.predict(pd.concat(copies)).reshape(len(codes), -1).mean(axis=1)
            changes = rates - usual_rate
            values = []
            for code, change in zip(codes, changes.tolist(), strict=True):
                values.append(self._condition(column, code) | {"change": change})
            sizes = np.bincount(self.codes[:, column])[codes]
            weight = float(np.average(np.abs(changes), weights=sizes))
            effects.append({"column": name, "weight": weight, "values": values})
        return sorted(effects, key=lambda effect: -effect["weight"])[:_SHOWN_COLUMNS]

    def _nameable_codes(self, column: int) -> list[int]:
        """Those that occur, but for "any other word", which no one value stands for."""
        occurring = np.unique(self.codes[:, column]).tolist()
        return [code for code in occurring if "other" not in self._condition(column, code)]

    def _typical(self, column: int, code: int) -> Any:
        """The median of a band, or the word itself."""
        has_code = self.codes[:, column] == code
        values = self.past.table[self.coding.names[column]].to_numpy()[has_code]
        return np.median(values) if isinstance(self.coding.coders[column], Bands) else values[0]

    def _rules(self, reduct: tuple[int, ...]) -> list[Json]:
        """A few rules for enrolling and a few against.

        Possible rules use the two most telling columns, to stay short. Certain ones use a reduct.
        """
        best_two = self.telling_columns[:2]
        short = self.decisions.rules(best_two, MIN_GROUP // 2) if best_two else []
        long = self.decisions.rules(reduct, MIN_GROUP // 4) if reduct else []
        certain = [rule for rule in (*short, *long) if rule.certain]
        certain = [self.decisions.shorten(rule) for rule in certain[:_SHORTENED_RULES]]
        possible = [rule for rule in short if not rule.certain]
        shown = []
        for rules, count in ((possible, _SHOWN_POSSIBLE_RULES), (certain, _SHOWN_CERTAIN_RULES)):
            shown += self._most_surprising(rules, decision=1)[:count]
            shown += self._most_surprising(rules, decision=0)[:count]
        return [self._rule(rule) for rule in shown]

    def _rule(self, rule: DecisionRule) -> Json:
        return {
            "conditions": self._conditions(rule.conditions),
            "enrols": bool(rule.decision),
            "support": rule.support,
            "total": rule.total,
            "certain": rule.certain,
        }

    def _most_surprising(self, rules: list[DecisionRule], decision: int) -> list[DecisionRule]:
        """Ranked by how many standard errors their confidence lies above the usual rate."""
        usual = float(np.mean(self.past.enrolled == decision))
        distinct = {frozenset(rule.conditions): rule for rule in rules if rule.decision == decision}
        surprises = {}
        for rule in distinct.values():
            surprise = (rule.confidence - usual) * np.sqrt(rule.total / (usual * (1 - usual)))
            if rule.total >= MIN_GROUP and surprise > _LEAST_SURPRISE:
                surprises[rule] = surprise
        return sorted(surprises, key=lambda rule: (-surprises[rule], rule.conditions))

    def _columns(self, reducts: list[tuple[int, ...]]) -> list[Json]:
        columns: list[Json] = []
        for column, name in enumerate(self.coding.names):
            counts = cross_count(self.codes[:, column], self.past.enrolled, 2)
            columns.append(
                {
                    "name": name,
                    "gain": id3.information_gain(counts),
                    "in_core": column in self.decisions.core,
                    "in_reduct": any(column in reduct for reduct in reducts),
                }
            )
        return sorted(columns, key=lambda column: -column["gain"])

    def _approximation(self) -> Json:
        enrolling = self.decisions.approximate(1)
        return {
            "lower": int(enrolling.lower.sum()),
            "upper": int(enrolling.upper.sum()),
            "boundary": int(enrolling.boundary.sum()),
            "outside": int(enrolling.outside.sum()),
            "classes": int(classes(self.codes, self.decisions.columns).max()) + 1,
            "dependency": self.decisions.dependency(),
            "accuracy": enrolling.accuracy,
        }

    def _matrix(self) -> list[Json]:
        """A corner of the discernibility matrix: the two largest classes of each kind."""
        class_of = classes(self.codes, self.decisions.columns)
        declined, enrolled = cross_count(class_of, self.past.enrolled, 2).T
        sizes = declined + enrolled
        largest_first = np.argsort(-sizes, kind="stable")
        all_enrolled, none_enrolled, mixed = declined == 0, enrolled == 0, declined * enrolled > 0
        shown = []
        for is_of_kind in (all_enrolled, none_enrolled, mixed):
            shown += largest_first[is_of_kind[largest_first]][:2].tolist()

        rows = first_rows(class_of)[shown].tolist()  # one candidate stands for each class
        differences = self.decisions.discernibility(shown)
        lines = []
        for position, (number, row) in enumerate(zip(shown, rows, strict=True)):
            cells = [self._names(differences.get((above, row), ())) for above in rows[:position]]
            lines.append(
                {
                    "conditions": self._conditions(enumerate(self.codes[row].tolist())),
                    "enrolled": int(enrolled[number]),
                    "total": int(sizes[number]),
                    "cells": cells,
                }
            )
        return lines
