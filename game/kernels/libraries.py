"""LLVM's half of compiling. A kernel is optimised once, as a whole program.

Numba would optimise each inner function and make its machine code, and then do both again in every
function on the way up to the kernel. Here an inner function is only tidied.
"""

from typing import Any

from llvmlite import binding as llvm
from numba.core.codegen import JITCodeLibrary

_ADDRESS = "numba.dynamic.globals"


class _Library(JITCodeLibrary):  # type: ignore[misc]
    def _optimize_functions(self, module: Any) -> None:
        """Most of what numba writes only moves values in and out of stack slots."""
        module.data_layout = self._codegen._data_layout
        passes = llvm.create_new_module_pass_manager()
        passes.add_sroa_pass()
        passes.add_simplify_cfg_pass()
        passes.add_instruction_combine_pass()
        passes.add_simplify_cfg_pass()
        passes.run(module, self._codegen._pass_builder())

    def finalize(self) -> None:
        for library in dict.fromkeys(self._linking_libraries):
            self._final_module.link_in(library._get_module_for_linking(), preserve=True)
        self._finalized = True


class PartLibrary(_Library):
    """An inner function and all that it calls, as LLVM's intermediate code."""

    def finalize(self) -> None:
        """Numba tells its own functions apart by a count, which each process repeats. They become
        private here, or the linker could take one for another of that name in another part."""
        super().finalize()
        numbas = {
            function.name
            for library in self._linking_libraries
            if not isinstance(library, PartLibrary)
            for function in library.get_defined_functions()
        }
        for function in self.get_defined_functions():
            if function.name in numbas:
                function.linkage = "internal"

    def as_bytes(self) -> bytes:
        return bytes(self._get_module_for_linking().as_bitcode())

    @classmethod
    def from_bytes(cls, codegen: Any, name: str, bitcode: bytes) -> "PartLibrary":
        library = cls(codegen, name)
        library._shared_module, library._finalized = llvm.parse_bitcode(bitcode), True
        return library


class KernelLibrary(_Library):
    def machine_code(self, entry: str, environment: str) -> bytes:
        """An object file with only those two symbols, so all else can be changed or dropped."""
        self.finalize()
        module = self._final_module
        for each in (*module.functions, *module.global_variables):
            is_kept = each.name in (entry, environment) or each.name.startswith(_ADDRESS)
            if not (each.is_declaration or is_kept):
                each.linkage = "internal"
        # It runs once a call, and optimising it would be a fifth of LLVM's work.
        for attribute in ("noinline", "optnone"):
            module.get_function(entry).add_function_attribute(attribute)
        builder = self._codegen._pass_builder()
        builder.getModulePassManager().run(module, builder)
        if any(each.name.startswith(_ADDRESS) for each in module.global_variables):
            raise TypeError(f"{entry} holds an address, which no other launch could use")
        return bytes(self._codegen._tm.emit_object(module))
