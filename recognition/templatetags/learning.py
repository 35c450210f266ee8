from django import template

register = template.Library()


@register.filter
def percent(share: float, places: int = 1) -> str:
    return f"{round(100 * share, places):g}%"
