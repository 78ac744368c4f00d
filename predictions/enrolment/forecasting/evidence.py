"""What the past shows, as JSON for the pages: effects, the tree, rules and telling columns."""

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


class PastEvidence:
    def __init__(self, past: History) -> None:
        self.past, self.coding = past, Coding(past.table)
        self.codes = self.coding.codes(past.table)
        self.rough = DecisionTable(self.codes, past.enrolled)
        self.telling = RoughSets(past).columns

    def to_json(self) -> Json:
        reducts = self.rough.reducts()
        return {
            "effects": self._effects(),
            "tree": self._tree(),
            "rules": self._rules(reducts[0]),
            "columns": self._columns(reducts),
            "reducts": [self._names(reduct) for reduct in reducts[:_SHOWN_REDUCTS] if reduct],
            "telling": self._names(self.telling),
            "reduct_count": len(reducts) if len(self.coding.names) <= ALL_REDUCTS_UP_TO else None,
            "approximation": self._approximation(),
            "matrix": self._matrix(),
        }

    def _condition(self, column: int, code: int) -> Json:
        coder, condition = self.coding.coders[column], {"column": self.coding.names[column]}
        if not isinstance(coder, Bands):
            if code == coder.other:
                return condition | {"other": True, "than": list(coder.values)}
            return condition | {"value": coder.values[code]}
        if code == coder.gap:
            return condition | {"value": ""}
        return condition | dict(zip(("at_least", "under"), coder.bounds(code), strict=True))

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
        if (column := node.column) is None or not depth:
            return drawn
        branches = [
            self._node(branch, depth - 1) | {"condition": self._condition(column, code)}
            for code, branch in node.branches.items()
        ]
        return drawn | {
            "column": self.coding.names[column],
            "gain": node.gain,
            "branches": branches,
        }

    def _effects(self) -> list[Json]:
        """How the regression's rate would move if everyone had a value, all else unchanged."""
        model, sample = Regression(self.past), self.past.sample(_EFFECT_ROWS).table
        usual = model.predict(sample).mean()
        effects: list[Json] = []
        for column, name in enumerate(self.coding.names):
            sizes = np.bincount(self.codes[:, column])
            codes = [
                code
                for code in np.flatnonzero(sizes).tolist()
                if "other" not in self._condition(column, code)
            ]
            if len(codes) < 2:
                continue
            supposed = pd.concat(
                sample.assign(**{name: self._typical(column, code)}) for code in codes
            )
            changes = model.predict(supposed).reshape(len(codes), -1).mean(axis=1) - usual
            values = []
            for code, change in zip(codes, changes.tolist(), strict=True):
                values.append(self._condition(column, code) | {"change": change})
            weight = float(np.average(np.abs(changes), weights=sizes[codes]))
            effects.append({"column": name, "weight": weight, "values": values})
        return sorted(effects, key=lambda effect: -effect["weight"])[:_SHOWN_COLUMNS]

    def _typical(self, column: int, code: int) -> Any:
        values = self.past.table[self.coding.names[column]].to_numpy()[
            self.codes[:, column] == code
        ]
        return np.median(values) if isinstance(self.coding.coders[column], Bands) else values[0]

    def _rules(self, reduct: tuple[int, ...]) -> list[Json]:
        """A few rules for enrolling and a few against.

        Possible rules use the two most telling columns, to stay short. Certain ones use a reduct.
        """
        short = self.rough.rules(self.telling[:2], MIN_GROUP // 2) if self.telling else []
        long = self.rough.rules(reduct, MIN_GROUP // 4) if reduct else []
        certain = [rule for rule in (*short, *long) if rule.certain]
        certain = [self.rough.shorten(rule) for rule in certain[:40]]
        possible = [rule for rule in short if not rule.certain]
        shown = []
        for rules, count in ((possible, 3), (certain, 2)):
            for decision in (1, 0):
                shown += self._most_telling(rules, decision)[:count]
        return [self._rule(rule) for rule in shown]

    def _rule(self, rule: DecisionRule) -> Json:
        return {
            "conditions": [self._condition(column, code) for column, code in rule.conditions],
            "enrols": bool(rule.decision),
            "support": rule.support,
            "total": rule.total,
            "certain": rule.certain,
        }

    def _most_telling(self, rules: list[DecisionRule], decision: int) -> list[DecisionRule]:
        """Ranked by how far beyond chance they are."""
        usual = float(np.mean(self.past.enrolled == decision))
        distinct = {
            frozenset(rule.conditions): rule for rule in rules if rule.decision == decision
        }.values()
        surprise = {
            rule: (rule.confidence - usual) * np.sqrt(rule.total / (usual * (1 - usual)))
            for rule in distinct
            if rule.total >= MIN_GROUP
        }
        ranked = sorted(surprise, key=lambda rule: (-surprise[rule], rule.conditions))
        return [rule for rule in ranked if surprise[rule] > 2]

    def _columns(self, reducts: list[tuple[int, ...]]) -> list[Json]:
        columns: list[Json] = []
        for column, name in enumerate(self.coding.names):
            counts = cross_count(self.codes[:, column], self.past.enrolled, 2)
            columns.append(
                {
                    "name": name,
                    "gain": id3.information_gain(counts),
                    "in_core": column in self.rough.core,
                    "in_reduct": any(column in reduct for reduct in reducts),
                }
            )
        return sorted(columns, key=lambda column: -column["gain"])

    def _approximation(self) -> Json:
        enrolling = self.rough.approximate(1)
        regions = {
            name: int(getattr(enrolling, name).sum())
            for name in ("lower", "upper", "boundary", "outside")
        }
        count = int(classes(self.codes, self.rough.columns).max()) + 1
        return regions | {
            "classes": count,
            "dependency": self.rough.dependency(),
            "accuracy": enrolling.accuracy,
        }

    def _matrix(self) -> list[Json]:
        """A corner of the discernibility matrix: the largest classes of each kind."""
        numbers = classes(self.codes, self.rough.columns)
        no, yes = cross_count(numbers, self.past.enrolled, 2).T
        largest = np.argsort(-(no + yes), kind="stable")
        shown = []
        all_enrolled, none_enrolled, mixed = no == 0, yes == 0, no * yes > 0
        for is_of_kind in (all_enrolled, none_enrolled, mixed):
            shown += largest[is_of_kind[largest]][:2].tolist()
        rows, cells = first_rows(numbers)[shown].tolist(), self.rough.discernibility(shown)
        matrix: list[Json] = []
        for position, (number, row) in enumerate(zip(shown, rows, strict=True)):
            conditions = [self._condition(*test) for test in enumerate(self.codes[row].tolist())]
            differences = [self._names(cells.get((other, row), ())) for other in rows[:position]]
            matrix.append(
                {
                    "conditions": conditions,
                    "enrolled": int(yes[number]),
                    "total": int(no[number] + yes[number]),
                    "cells": differences,
                }
            )
        return matrix
