import pytest

from renderers.answer.composer import compose
from renderers.maths import in_symbols
from renderers.widget import Context


@pytest.mark.parametrize(
    ("tex", "symbols"),
    [
        (r"\frac{a+b}{2}", "(a+b)/2"),
        (r"\dfrac{1}{2x} + \frac12 x", "1/(2x) + (1/2) x"),
        (r"1\frac{1}{2}", "1 1/2"),
        (r"6 \div \frac{2}{3} = \frac{x^2}{2}", "6 ÷ (2/3) = x²/2"),
        (r"\frac{1}{2}^2", "(1/2)²"),
        (r"x^{n+1} e^{-x} 2^{ab} a_1 90^\circ", "xⁿ⁺¹ e^(-x) 2^(ab) a₁ 90°"),
        (r"\sqrt[3]{x+1} \ne \binom{n}{k}", "³√(x+1) ≠ C(n, k)"),
        (r"\sin\left(\pi\right) \le 50\%", "sin(π) ≤ 50%"),
        (r"\begin{matrix}1&2\end{matrix}", r"\begin{matrix}1&2\end{matrix}"),
        (r"\unheard{a}", r"\unheard{a}"),
        ("a}b", "a}b"),
        (r"\frac{a", r"\frac{a"),
    ],
)
def test_maths_keeps_its_meaning_as_symbols_or_stays_as_it_was(tex, symbols):
    assert [in_symbols(f"{start}{tex}{end}") for start, end in [("$", "$"), ("\\(", "\\)")]] == [symbols] * 2


@pytest.mark.parametrize(
    "text", ["$5-$10, or US$ 3", "$HOME/$USER", "`echo $x$`", "$$ - $$$", "$$/$$$", r"\[1\] \[2\]"]
)
def test_money_and_code_are_no_maths(text):
    assert in_symbols(text) == text


def test_a_quiz_keeps_the_bars_in_its_code_and_has_no_raw_tex():
    block = r"""```choice
# Of $x^2$
Which is $P(A | B)$?
- [x] `ls | wc` | It costs $5, as `a | b` and $$2x$$ do.
- $\frac{1}{3}$ | \[x_1\]
```"""
    [(_, widget)] = compose(block, Context()).widgets
    [question] = widget.spec["questions"]
    assert (widget.spec["title"], question["label"]) == ("Of x²", "Which is P(A | B)?")
    assert question["why"] == {"ls | wc": "It costs $5, as a | b and 2x do.", "1/3": "x₁"}


@pytest.mark.parametrize("dollars", ["$", "$$"])
def test_a_figure_in_maths_is_typeset_with_its_currency(dollars):
    answer = compose(
        f"```calculator\na = 2\nend = a*3 | End (USD)\n```\nSo {dollars}FV = {{=end}}{dollars}.", Context()
    )
    assert answer.prose[0].markdown(typeset=True).strip() == r"So $$FV = \text{\$6.00}$$."
