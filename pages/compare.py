"""For this function and this accuracy, which network is smallest?"""

import streamlit as st

from mdcnn.studies.comparison import COSTS
from mdcnn.ui import compare_table, controls, pin, shell, show
from mdcnn.views import compare

page = shell.context()
result = page.result(with_shortfall=False)  # a comparison has its own
cost, pinned = page.settings.cost, page.visitor.pinned
comparison = compare.comparison_for(result, page.spec)
extras = compare.extras(result, pinned, comparison)

show.lead(compare.lead(result, comparison, cost, pinned, page.settings.yarotsky))
if comparison:
    show.shown().recipe = comparison.settings
    with st.container(horizontal=True, vertical_alignment="bottom"):
        help_text = (
            "Parameters are memory; units are work; depth is layers; the widest layer is room."
        )
        controls.choice("Smallest by", "cost", COSTS, help=help_text, width=200)
        asked = page.spec.accuracy if result.plan else None
        accuracy = asked or max(compare.accuracy(comparison), 1e-16)
        controls.number(
            "For an accuracy of",
            "accuracy",
            value=accuracy,
            also=lambda _: {"size": "accuracy"},
            width=200,
            help="Type the error that you can accept, to compare the smallest networks for it.",
            **controls.by_first_digit(accuracy),
        )
        if page.spec.accuracy:
            help_text = "Let the sidebar set the size again, in place of the accuracy."
            st.button(
                "Back to a set size",
                on_click=page.visitor.change,
                kwargs={"size": "depth"},
                help=help_text,
            )
        pin.buttons(result)
    help_text = "It is so much larger that the bars then need a log scale."
    controls.setting(st.toggle, "Include Yarotsky's network", "yarotsky", help=help_text)

table = controls.fold("All the numbers")
if comparison and (box := controls.fold("Shapes, to scale")).open:
    with box:
        show.view(compare.shapes(comparison, extras))
if comparison and (box := controls.fold("Cost against accuracy and dimension")).open:
    with box:
        show.view(compare.against_accuracy(comparison, cost, page.settings.yarotsky))
        show.view(compare.against_dimension(comparison, cost, page.settings.yarotsky))
if table.open:  # last, since it builds every rival
    with table:
        compare_table.fill(comparison, extras)
