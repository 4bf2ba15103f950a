"""The network: a transformer over words, the last question and the schema, and a decoder that scores actions.

The transformer's attention is biased by how two nodes are related, after RAT-SQL (Wang and others, 2020). The decoder
points at tables, columns and words, so it has no weights of its own for any database. It takes the frozen encoder's
vectors, and has small ones of its own so that it also works without the encoder.
"""

from typing import Any

import torch
from torch import nn
from torch.nn import functional as f

from domains.database.reader.actions import COLUMN, GOALS, KEYWORDS, LITERAL, TABLE
from domains.database.reader.kinship import ANCESTOR, CHILD, DESCENDANT, PARENT
from domains.database.reader.linking import LINKS, LONGEST, MARKS, NEAR_WORD, OWN, SHARE, VALUE
from domains.database.reader.literals import SIGNS
from domains.database.reader.nodes import REFERS, RELATIONS, TRAITS
from domains.database.reader.vectors import WIDTH

SIZE, HEADS, LAYERS, INNER, WORD_SIZE = 192, 6, 5, 480, 48
DROPOUT = 0.18
REACH = 4  # words or actions, within which the distance between two is told apart
MASKED = -1e4
_PAIR = LINKS + (LINKS - NEAR_WORD) * 2
_TIES = 5  # between two nodes: one table, a key and the table that it refers to, and three kinds of kin
_GATES = 6 + 2 * _TIES
_SHARP = 3.0  # scales the biases, so that few steps of training make a head attend to one relation


def _dropped(values: Any, training: bool) -> Any:
    """Dropout with one mask for all of an example's nodes, which costs a CPU far less."""
    return values * f.dropout(values.new_ones(len(values), 1, values.shape[2]), DROPOUT) if training else values


def _split(values: Any) -> Any:
    return values.unflatten(2, (HEADS, -1)).transpose(1, 2)


def _attended(queries: Any, keys: Any, values: Any, bias: Any) -> Any:
    weights = (_split(queries * (SIZE // HEADS) ** -0.5) @ _split(keys).transpose(2, 3) + bias).softmax(3)
    return (weights @ _split(values)).transpose(1, 2).flatten(2)


def _one_hot(numbers: Any, like: Any) -> Any:
    """Over the second dimension of `like`. A number outside it gives zeros."""
    return (numbers[..., None] == torch.arange(like.shape[1])).to(like.dtype)


class _Layer(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.before, self.between = nn.LayerNorm(SIZE), nn.LayerNorm(SIZE)
        self.asking, self.merging = nn.Linear(SIZE, 3 * SIZE, bias=False), nn.Linear(SIZE, SIZE, bias=False)
        self.up, self.down = nn.Linear(SIZE, INNER), nn.Linear(INNER, SIZE, bias=False)

    def forward(self, nodes: Any, bias: Any) -> Any:
        queries, keys, values = self.asking(self.before(nodes)).chunk(3, 2)
        nodes = nodes + _dropped(self.merging(_attended(queries, keys, values, bias)), self.training)
        return nodes + _dropped(self.down(self.up(self.between(nodes)).relu()), self.training)


class Encoder(nn.Module):
    """Its nodes are the words, then the last question's actions, then the tables and columns."""

    def __init__(self, words: int) -> None:
        super().__init__()
        self.pretrained = nn.Linear(WIDTH, SIZE, bias=False)
        self.own = nn.Embedding(words, WORD_SIZE, padding_idx=0)
        self.of_word = nn.Linear(SIZE + WORD_SIZE + MARKS + 3 * LINKS, SIZE)
        self.of_node = nn.Linear(SIZE + WORD_SIZE + TRAITS + 2 * _PAIR + 1, SIZE)
        self.of_table, self.of_target = nn.Linear(SIZE, SIZE, bias=False), nn.Linear(SIZE, SIZE, bias=False)
        self.keyword, self.goal = nn.Embedding(len(KEYWORDS) + 1, SIZE), nn.Embedding(len(GOALS), SIZE)
        heads = LAYERS * HEADS
        self.by_distance = nn.Embedding(2 * REACH + 1, 2 * heads)
        self.by_relation, self.by_link = nn.Linear(RELATIONS, heads), nn.Linear(_PAIR, 4 * heads)
        self.by_target = nn.Linear(2, 2 * heads)
        self.layers = nn.ModuleList(_Layer() for _ in range(LAYERS))
        self.last = nn.LayerNorm(SIZE)
        self.needing = nn.Linear(SIZE, 1)  # whether a node is in the meaning at all, which is trained as a second task
        self.keys = nn.Linear(SIZE, 4 * SIZE, bias=False)
        self.aligning, self.by_evidence = (
            nn.Linear(SIZE, 64),
            nn.Sequential(nn.Linear(_PAIR, 16), nn.ReLU(), nn.Linear(16, 1)),
        )
        for each in (
            self.own,
            self.keyword,
            self.goal,
            self.by_distance,
            self.by_relation,
            self.by_link,
            self.by_target,
        ):
            nn.init.normal_(each.weight, std=0.3)

    def forward(
        self,
        vectors: Any,
        words: Any,
        marks: Any,
        keywords: Any,
        goals: Any,
        targets: Any,
        names: Any,
        spelling: Any,
        traits: Any,
        table: Any,
        links: Any,
        relations: Any,
    ) -> tuple[Any, ...]:
        count, earlier = words.shape[1], keywords.shape[1]
        near = links[..., NEAR_WORD:]  # a cosine says most beside the best of its word, and the best of its node
        pairs = torch.cat([links, 2 * (near - near.amax(2, True)), 2 * (near - near.amax(1, True))], 3)
        is_spelt, pointed = (spelling > 0).to(names.dtype), _one_hot(targets, names)
        of_tables = traits[:, None, :, :1]
        best = [(links * of_tables).amax(2), (links * (1 - of_tables)).amax(2), (pointed[:, None] @ links).amax(2)]
        projected = self.pretrained(torch.cat([vectors, names], 1))
        said = self.of_word(torch.cat([projected[:, :count], self.own(words), marks, *best], 2))
        spelt = (self.own(spelling) * is_spelt[..., None]).sum(2) / is_spelt.sum(2, True).clamp(min=1)
        evidence = [pairs.amax(1), pairs[:, 0], pointed.amax(1)[..., None]]
        named = self.of_node(torch.cat([projected[:, count:], spelt, traits, *evidence], 2))
        owners = _one_hot(table, names)
        named = named + owners @ self.of_table(named)
        asked = self.keyword(keywords) + self.goal(goals) + self.of_target(pointed @ named)
        nodes = _dropped(torch.cat([said, asked, named], 1), self.training)

        related = (relations[..., None] == torch.arange(RELATIONS)).to(names.dtype)
        is_there = torch.cat([words, keywords, spelling[..., 0]], 1) > 0
        mask = (MASKED * ~is_there).to(names.dtype)
        same_table = owners @ owners.transpose(1, 2)
        biases = self._biases(pairs, related, pointed, same_table) + mask[:, None, None]
        for layer, bias in zip(self.layers, biases.chunk(LAYERS, 1), strict=True):
            nodes = layer(nodes, bias)
        nodes = self.last(nodes)

        aligning = self.aligning(nodes)
        alignment = aligning[:, :count, :32] @ aligning[:, count + earlier :, 32:].transpose(1, 2) / 8
        alignment = alignment + _SHARP * self.by_evidence(pairs)[..., 0]
        explains = links[..., [LONGEST, OWN, SHARE, VALUE]].amax(3)
        referred = related[..., REFERS] @ same_table
        standings = (PARENT, CHILD), (PARENT, ANCESTOR), (CHILD, DESCENDANT)
        kin = (
            owners @ ((relations == a) | (relations == b)).to(names.dtype) @ owners.transpose(1, 2)
            for a, b in standings
        )
        ties = torch.cat([same_table, referred, *kin], 2)
        own = _one_hot(keywords - 1, names.new_zeros(1, len(KEYWORDS)))
        return (
            nodes,
            self.keys(nodes),
            mask,
            alignment,
            explains,
            ties,
            torch.cat([own, pointed], 2),
            self.needing(nodes[:, count + earlier :])[..., 0],
        )

    def _biases(self, pairs: Any, related: Any, pointed: Any, same_table: Any) -> Any:
        """For each head of each layer, from each node to each other."""

        def by_distance(size: Any, which: int) -> Any:
            gaps = (torch.arange(size)[:, None] - torch.arange(size)).clamp(-REACH, REACH) + REACH
            return self.by_distance(gaps).chunk(2, 2)[which].to(pairs.dtype).expand(pairs.shape[0], -1, -1, -1)

        linking = self.by_link(pairs).chunk(2, 3)
        to_node, from_node = linking[0].chunk(2, 3)
        to_action, from_action = (pointed[:, None] @ linking[1]).chunk(2, 3)
        to_target, from_target = self.by_target(torch.stack([pointed, pointed @ same_table], 3)).chunk(2, 3)
        rows = (
            (by_distance(pairs.shape[1], 0), to_action, to_node),
            (from_action.transpose(1, 2), by_distance(pointed.shape[1], 1), to_target),
            (from_node.transpose(1, 2), from_target.transpose(1, 2), self.by_relation(related)),
        )
        return _SHARP * torch.cat([torch.cat([block.permute(0, 3, 1, 2) for block in row], 3) for row in rows], 2)


class Decoder(nn.Module):
    """Its steps are one example's actions in training. In use they are the next action of each hypothesis."""

    def __init__(self) -> None:
        super().__init__()
        self.keyword, self.goal = nn.Embedding(len(KEYWORDS) + 1, SIZE), nn.Embedding(len(GOALS), SIZE)
        self.of_nodes = nn.Linear(2 * SIZE, SIZE, bias=False)
        self.lower, self.upper = (nn.LSTM(SIZE, SIZE, batch_first=True) for _ in range(2))
        self.asking = nn.ModuleList(nn.Linear(SIZE, SIZE + 2 * HEADS) for _ in range(2))
        self.merging = nn.ModuleList(nn.Linear(SIZE, SIZE, bias=False) for _ in range(2))
        self.norms = nn.ModuleList(nn.LayerNorm(SIZE) for _ in range(5))
        self.up, self.down = nn.Linear(SIZE, INNER), nn.Linear(INNER, SIZE, bias=False)
        self.pointing = nn.Linear(SIZE, 4 * SIZE, bias=False)
        self.weighing = nn.Linear(SIZE, len(KEYWORDS) + len(SIGNS) + _GATES)
        is_plain = [name not in (TABLE, COLUMN, LITERAL) for name in KEYWORDS]
        self.register_buffer("is_plain", torch.tensor(is_plain).float())
        for each in (self.keyword, self.goal):
            nn.init.normal_(each.weight, std=0.5)

    def forward(
        self,
        nodes: Any,
        keys: Any,
        mask: Any,
        alignment: Any,
        explains: Any,
        ties: Any,
        repeats: Any,
        needed: Any,
        steps: Any,
        taken: Any,
        state: Any = None,
    ) -> tuple[Any, ...]:
        """A step is its goal, the last action's keyword and place, the last node's place, and the place to repeat.

        `taken` marks the words, earlier actions and nodes that the hypothesis has used.
        """
        goal, keyword, place, recent, suggested = steps.unbind(2)
        count, start = alignment.shape[1], alignment.shape[1] + repeats.shape[1]
        to_repeat, used = _one_hot(suggested, nodes).to(keys.dtype), taken[..., start:]
        pointed = torch.cat([_one_hot(place, nodes) @ nodes, to_repeat @ nodes], 2)
        hidden = (self.keyword(keyword) + self.goal(goal)).to(keys.dtype) + self.of_nodes(pointed)
        covered = (taken[..., :count] + used @ explains.transpose(1, 2)).clamp(max=1)
        rest = torch.cat([torch.zeros_like(covered), taken[..., count:]], 2)
        spent = torch.cat([covered, torch.zeros_like(taken[..., count:])], 2), rest
        hidden, states, memory = _dropped(hidden, self.training), list[Any](), keys.chunk(4, 2)
        for at, lstm in enumerate((self.lower, self.upper)):
            if state is None:
                heard = lstm(self.norms[2 * at](hidden))[0]
            else:
                heard, after = lstm(
                    self.norms[2 * at](hidden).transpose(0, 1), (state[2 * at][None], state[2 * at + 1][None])
                )
                heard, states = heard.transpose(0, 1), [*states, *after]
            hidden = hidden + _dropped(heard, self.training)
            queries, *gates = self.asking[at](self.norms[2 * at + 1](hidden)).split([SIZE, HEADS, HEADS], 2)
            bias = sum(gate.transpose(1, 2)[..., None] * each[:, None] for gate, each in zip(gates, spent, strict=True))
            attended = _attended(queries, memory[2 * at], memory[2 * at + 1], 2 * bias + mask[:, None, None])
            hidden = hidden + _dropped(self.merging[at](attended), self.training)
        hidden = self.norms[4](
            hidden + _dropped(self.down(self.up(f.layer_norm(hidden, [SIZE])).relu()), self.training)
        )

        pointers = self.pointing(hidden).unflatten(2, (4, SIZE)).flatten(1, 2) @ nodes.transpose(1, 2) * SIZE**-0.5
        node, focus, first, last = pointers.unflatten(1, (-1, 4)).unbind(2)
        keywords, signs, gates = self.weighing(hidden).split([len(KEYWORDS), len(SIGNS), _GATES], 2)
        gate = (2 * gates).split(1, 2)
        repeated, target = (to_repeat[..., count:start] @ repeats).split([len(KEYWORDS), used.shape[2]], 2)
        focus = (focus[..., :count] + gate[0] * covered + mask[:, None, :count]).softmax(2)
        latest = _one_hot(recent, nodes)[..., start:].to(used.dtype)
        tied = (
            tie for each in (used, latest) for tie in (each @ ties).clamp(max=1).unflatten(2, (_TIES, -1)).unbind(2)
        )
        near = used, latest, target, f.logsigmoid(needed)[:, None] / 4, *tied
        node = node[..., start:] + focus @ alignment + sum(a * b for a, b in zip(gate[2:], near, strict=True))
        first = (first + gate[1] * to_repeat)[..., :start]
        scores = (
            keywords + gate[1] * repeated * self.is_plain,
            node + mask[:, None, start:],
            first,
            last[..., :start],
            2 * signs,
        )
        return scores if state is None else (*scores, torch.cat(states))
