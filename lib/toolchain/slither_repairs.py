"""Changes that let the pinned Slither read valid code for which there is no plainer syntax."""

import contextlib
import re
import types
from collections.abc import Callable
from typing import Any

from slither.core.compilation_unit import SlitherCompilationUnit
from slither.core.declarations import Function, FunctionTopLevel
from slither.core.expressions import Identifier
from slither.core.solidity_types import ArrayType, FunctionType, UserDefinedType
from slither.core.variables.function_type_variable import FunctionTypeVariable
from slither.exceptions import SlitherException
from slither.slithir import convert
from slither.slithir.operations import (
    Assignment,
    HighLevelCall,
    InitArray,
    InternalCall,
    LibraryCall,
)
from slither.slithir.variables import TemporaryVariable
from slither.solc_parsing.declarations.function import FunctionSolc
from slither.solc_parsing.expressions import expression_parsing
from slither.solc_parsing.yul import parse_yul
from slither.visitors.slithir import expression_to_slithir
from slither_ast import Json, type_of
from slither_tuning import wrap

Original = Callable[..., Any]

YUL_SUFFIX = r"(.+)[._](?:slot|offset|length|selector|address)"


def split_ternaries(original: Original, parser: Any) -> None:
    """Those that Slither cannot make into branches are left to lower_ternary."""
    with contextlib.suppress(SlitherException):
        original(parser)


def lower_ternary(visitor: Any, ternary: Any) -> None:
    """Where there can be no branch, as in a state variable's value, the result is either arm."""
    arms = [expression_to_slithir.get(arm) for arm in ternary.expressions[1:]]
    result = arms[0]
    if not any(isinstance(arm, list | Function) for arm in arms):
        result = TemporaryVariable(visitor._node)
        for arm in arms:
            visitor._result.append(Assignment(result, arm, arm.type))
            visitor._result[-1].set_expression(ternary)
    expression_to_slithir.set_val(ternary, result)


def note_callee(original: Original, call: Json, context: Any) -> Any:
    """Keeps for bind_call what the compiler knows of `x.f(...)`: the function, and x's contract."""
    parsed, unit = original(call, context), context.slither_parser
    member = call.get("expression", {})
    if member.get("nodeType") == "FunctionCallOptions":
        member = member["expression"]
    if member.get("nodeType") == "MemberAccess":
        copies = unit.functions_by_id.get(member.get("referencedDeclaration"))
        receiver = member["expression"]["typeDescriptions"].get("typeIdentifier") or ""
        contract = re.fullmatch(r"t_contract\$_.*_\$(\d+)", receiver)
        parsed.callee = copies[0] if copies else None
        parsed.receiver = unit.contracts_by_id.get(int(contract[1])) if contract else None
    return parsed


def bound(call: Any, function: Any) -> Any:
    call.function = function
    returned = function.return_type
    if returned:
        call.lvalue.set_type(returned[0] if len(returned) == 1 else returned)
    else:
        call.lvalue = None
    return call


def attached_call(call: Any, function: Any) -> Any:
    """`x.f(y)` as `f(x, y)`."""
    shape = call.nbr_arguments, call.lvalue, call.type_call
    if isinstance(function, FunctionTopLevel):
        direct = InternalCall(function, *shape)
    else:
        direct = LibraryCall(function.contract, call.function_name, *shape, names=call.names)
    direct.set_expression(call.expression)
    direct.arguments = [call.destination, *call.arguments]
    return bound(direct, function)


def bind_call(original: Original, operation: Any, node: Any) -> Any:
    """Slither guesses a member call's target from types that it infers itself, and from `using`
    directives that it lets bases overwrite. The compiler's choice is taken for an attached
    function, and wherever the guess fails."""
    call = operation.expression
    if type(operation) is not HighLevelCall or operation.function or not hasattr(call, "callee"):
        return original(operation, node)
    if call.receiver and not operation.destination.type:
        operation.destination.set_type(UserDefinedType(call.receiver))
    if not call.callee:
        return original(operation, node)
    if isinstance(call.callee, FunctionTopLevel) or call.callee.contract.is_library:
        return attached_call(operation, call.callee)
    with contextlib.suppress(AttributeError):
        converted = original(operation, node)
        if converted or operation.function:
            return converted
    bound(operation, call.callee)
    return None


def type_slots(variables: list[Any]) -> list[Any]:
    slots = [FunctionTypeVariable() for _ in variables]
    for slot, variable in zip(slots, variables, strict=True):
        slot.set_type(variable.type)
    return slots


def type_function_array(original: Original, operation: Any, node: Any) -> Any:
    """As in `[f, g]`."""
    first = operation.init_values[0] if isinstance(operation, InitArray) else None
    if not isinstance(first, Function):
        return original(operation, node)
    if not operation.lvalue.type:
        element = FunctionType(type_slots(first.parameters), type_slots(first.returns))
        operation.lvalue.set_type(ArrayType(element, len(operation.init_values)))
    return None


def find_by_id(original: Original, name: str, context: Any, *rest: Any, **options: Any) -> Any:
    """Slither matches top-level errors and events by signatures that it spells in two ways, and
    has not yet read the errors when a constant takes a selector from one."""
    unit, id_ = context.slither_parser, rest[0] if rest else None
    found = unit.top_level_errors_by_id.get(id_) or unit.top_level_events_by_id.get(id_)
    if not found:
        return original(name, context, *rest, **options)
    for error in unit._custom_error_parser:
        if error.underlying_custom_error is found:
            error.analyze_params()
    return found, False


def find_with_dollars(pattern: str, text: str) -> list[Any]:
    """Slither's pattern for the parameters in a signature forgets that a name may have a `$`."""
    return re.findall(pattern.replace("a-zA-Z", "$a-zA-Z"), text)


def name_super_call(original: Original, member: Json, is_compact: bool) -> Any:
    """Slither cuts the signature at its first space, which a mapping or a function type has."""
    if not is_compact:
        return original(member, is_compact)
    signature = type_of(member).removeprefix("function ")
    return expression_parsing.filter_name(member["memberName"] + signature)


def find_pointer(original: Original, name: str, scope: Any) -> Any:
    """Slither reads `x.slot` in assembly as `x`. It knows only some suffixes for each kind of
    variable, and only the first local variable of a name."""
    found, parts = original(name, scope), re.fullmatch(YUL_SUFFIX, name)
    if found or not parts:
        return found
    for variable in scope.function.variables:
        is_function = isinstance(variable.type, FunctionType)
        is_pointer = is_function or variable.location in ("storage", "calldata")
        if is_pointer and re.sub(r"_scope_\d+$", "", variable.name) == parts[1]:
            return Identifier(variable)
    return None


def install() -> None:
    wrap(FunctionSolc, "_rewrite_ternary_as_if_else", split_ternaries)
    expression_to_slithir.ExpressionToSlithIR._post_conditional_expression = lower_ternary
    wrap(expression_parsing, "parse_call", note_callee)
    wrap(convert, "propagate_types", bind_call)
    wrap(convert, "propagate_types", type_function_array)
    wrap(expression_parsing, "find_variable", find_by_id)
    expression_parsing.re = types.SimpleNamespace(findall=find_with_dollars)
    wrap(expression_parsing, "parse_super_name", name_super_call)
    wrap(parse_yul, "_parse_yul_magic_suffixes", find_pointer)
    # No detector reads the layout, and Slither cannot size every type.
    SlitherCompilationUnit.compute_storage_layout = lambda unit: None
