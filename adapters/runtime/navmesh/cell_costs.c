// Fills a cell's tables: a leaf's by flooding its cluster from each gate, and a branch's from its children's, by the
// Floyd-Warshall algorithm with only the inner gates as pivots.
#include "hierarchy.h"

// These bound the work that a change costs in each cell above it. Searches use A* between cells that are not joined.
#define MAX_BRANCH_GATES 384
#define MAX_BRANCH_WORK 4000000

static witsi_cell_costs* new_cell_costs(const witsi_cell* cell, size_t tree_entries)
{
    size_t all = cell->inner + cell->outer, across = (size_t)cell->outer * cell->outer, rows = cell->inner * all;
    witsi_cell_costs* costs = calloc(1, sizeof *costs + (across + 2 * rows) * sizeof(float) +
                                            (cell->cluster ? tree_entries * sizeof(uint16_t) : all * all));
    if (costs) {
        costs->across = (float*)(costs + 1);
        costs->from_inner = costs->across + across;
        costs->to_inner = costs->from_inner + rows;
        costs->trees = (uint16_t*)(costs->to_inner + rows);
        costs->via = (uint8_t*)costs->trees;
    }
    return costs;
}

static witsi_cell_costs* leaf_costs(witsi_flood* flood, const witsi_cell* cell, const witsi_area_costs* filter)
{
    const witsi_cluster* cluster = cell->cluster;
    size_t count = cluster->gate_count, tree_size = count + 1 + cluster->passage_count;
    witsi_cell_costs* costs = new_cell_costs(cell, count * tree_size);
    for (size_t out = 0; costs && out < count; out++) {
        const witsi_gate* gate = cell->gates[out];
        witsi_flood_request request = {
            cluster, filter, {gate->point, witsi_gate_poly(cluster, gate)}, {.poly = WITSI_NONE}, true};
        float toll = witsi_gate_toll(cluster, filter, gate);
        if (toll < INFINITY && !witsi_flood_run(flood, &request)) {
            free(costs);
            return NULL;
        }
        for (size_t in = 0; in < count; in++) {
            costs->across[in * count + out] = toll < INFINITY ? flood->costs.items[in] + toll : INFINITY;
        }
        if (toll < INFINITY) {
            memcpy(&costs->trees[out * tree_size], flood->parents.items, tree_size * sizeof(uint16_t));
        }
    }
    return costs;
}

static void copy_child_costs(const witsi_cell* cell, uint32_t side, uint32_t filter, float* matrix, uint32_t* via)
{
    const witsi_cell* child = cell->children[side];
    const uint16_t* in_child = cell->in_child[side];
    size_t all = cell->inner + cell->outer;
    for (size_t i = 0; i < all; i++) {
        for (size_t j = 0; in_child[i] != WITSI_NO_LOCAL && j < all; j++) {
            if (in_child[j] != WITSI_NO_LOCAL) {
                float cost = child->costs[filter]->across[in_child[i] * child->outer + in_child[j]];
                via[i * all + j] = cost < matrix[i * all + j] ? WITSI_VIA_CHILD + side : via[i * all + j];
                matrix[i * all + j] = witsi_minf(cost, matrix[i * all + j]);
            }
        }
    }
}

// Written without branches, so that compilers vectorise it.
static void relax_row(float* restrict row, uint32_t* restrict via, const float* restrict pivot_row, size_t count,
                      float to_pivot, uint32_t pivot)
{
    for (size_t j = 0; j < count; j++) {
        float cost = to_pivot + pivot_row[j], known = row[j];
        uint32_t better = 0u - (uint32_t)(cost < known);
        via[j] = (pivot & better) | (via[j] & ~better);
        row[j] = cost < known ? cost : known;
    }
}

static void close_matrix(const witsi_cell* cell, uint32_t filter, float* matrix, uint32_t* via)
{
    size_t all = cell->inner + cell->outer;
    for (size_t i = 0; i < all * all; i++) {
        matrix[i] = INFINITY;
    }
    copy_child_costs(cell, 0, filter, matrix, via);
    copy_child_costs(cell, 1, filter, matrix, via);
    for (uint32_t k = 0; k < cell->inner; k++) {
        for (size_t i = 0; i < all; i++) {
            if (i != k && matrix[i * all + k] < INFINITY) {
                relax_row(&matrix[i * all], &via[i * all], &matrix[k * all], all, matrix[i * all + k], k);
            }
        }
    }
}

static witsi_cell_costs* branch_costs(const witsi_cell* cell, uint32_t filter)
{
    size_t inner = cell->inner, outer = cell->outer, all = inner + outer;
    float* matrix = witsi_calloc(all * all, sizeof *matrix);
    uint32_t* via = witsi_calloc(all * all, sizeof *via);
    witsi_cell_costs* costs = matrix && via ? new_cell_costs(cell, 0) : NULL;
    if (costs) {
        close_matrix(cell, filter, matrix, via);
        memcpy(costs->from_inner, matrix, inner * all * sizeof(float));
        for (size_t i = 0; i < outer; i++) {
            memcpy(&costs->across[i * outer], &matrix[(inner + i) * all + inner], outer * sizeof(float));
        }
        for (size_t k = 0; k < inner; k++) {
            for (size_t i = 0; i < all; i++) {
                costs->to_inner[k * all + i] = matrix[i * all + k];
            }
        }
        for (size_t i = 0; i < all * all; i++) {
            costs->via[i] = (uint8_t)via[i];
        }
    }
    free(matrix);
    free(via);
    return costs;
}

// Walks the children's sorted gates side by side. One that both have is inner. Only counts, until there are arrays.
static void merge_gates(witsi_cell* cell)
{
    const witsi_cell *a = cell->children[0], *b = cell->children[1];
    uint32_t inner = 0, outer = 0;
    for (uint32_t i = 0, j = 0; i < a->outer || j < b->outer;) {
        bool in_a = i < a->outer && (j == b->outer || a->gates[i]->key <= b->gates[j]->key);
        bool in_b = j < b->outer && (i == a->outer || b->gates[j]->key <= a->gates[i]->key);
        uint32_t at = in_a && in_b ? inner++ : cell->inner + outer++;
        if (cell->gates) {
            cell->in_child[0][at] = (uint16_t)(in_a ? i : WITSI_NO_LOCAL);
            cell->in_child[1][at] = (uint16_t)(in_b ? j : WITSI_NO_LOCAL);
        }
        if (cell->gates && in_a != in_b) {
            cell->gates[outer - 1] = in_a ? a->gates[i] : b->gates[j];
        }
        i += in_a;
        j += in_b;
    }
    cell->inner = inner;
    cell->outer = outer;
}

static bool count_gates(witsi_cell* cell)
{
    if (cell->cluster) {
        cell->areas = cell->cluster->areas;
        cell->outer = cell->cluster->gate_count;
        return true;
    }
    if (!cell->children[0]->gates || !cell->children[1]->gates) {
        return false;
    }
    cell->areas = cell->children[0]->areas | cell->children[1]->areas;
    merge_gates(cell);
    uint64_t all = cell->inner + cell->outer;
    return all <= MAX_BRANCH_GATES && cell->inner < WITSI_VIA_CHILD && cell->inner * all * all <= MAX_BRANCH_WORK;
}

bool witsi_filters_agree(const witsi_area_costs* a, const witsi_area_costs* b, uint64_t areas)
{
    bool agree = ((a->excluded ^ b->excluded) & areas) == 0;
    for (uint32_t area = 0; agree && areas; area++, areas >>= 1) {
        agree = !(areas & 1) || a->costs[area] == b->costs[area];
    }
    return agree;
}

bool witsi_cell_list_gates(witsi_cell* cell)
{
    if (!count_gates(cell)) {
        return true;
    }
    size_t all = cell->inner + cell->outer;
    cell->gates = witsi_calloc(cell->outer * sizeof(void*) + 2 * all * sizeof(uint16_t), 1);
    if (!cell->gates) {
        return false;
    }
    cell->in_child[0] = (uint16_t*)(cell->gates + cell->outer);
    cell->in_child[1] = cell->in_child[0] + all;
    for (uint32_t i = 0; cell->cluster && i < cell->outer; i++) {
        cell->gates[i] = &witsi_cluster_gates(cell->cluster)[i];
    }
    if (!cell->cluster) {
        merge_gates(cell);
    }
    return true;
}

static witsi_cell_costs* costs_that_fit(const witsi_cell* cell, const witsi_area_costs* filter,
                                        witsi_cell_costs* const* costs, const witsi_area_costs* filters, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        if (witsi_filters_agree(&filters[i], filter, cell->areas)) {
            return costs[i];
        }
    }
    return NULL;
}

static void replace_costs(witsi_cell* cell, witsi_cell_costs** costs, uint32_t count)
{
    for (uint32_t i = 0; i < cell->filter_count; i++) {
        if (--cell->costs[i]->users == 0) {
            free(cell->costs[i]);
        }
    }
    free((void*)cell->costs);
    cell->costs = costs;
    cell->filter_count = count;
}

bool witsi_cell_fill_costs(witsi_hierarchy* hierarchy, witsi_cell* cell)
{
    witsi_cell_costs** costs = witsi_calloc(hierarchy->filter_count, sizeof(void*));
    uint32_t i = 0;
    for (; costs && i < hierarchy->filter_count; i++) {
        const witsi_area_costs* filter = &hierarchy->filters[i];
        witsi_cell_costs* found = costs_that_fit(cell, filter, costs, hierarchy->filters, i);
        if (!found) {
            found = costs_that_fit(cell, filter, cell->costs, hierarchy->tabled.items, cell->filter_count);
        }
        if (!found) {
            found = cell->cluster ? leaf_costs(&hierarchy->flood, cell, filter) : branch_costs(cell, i);
        }
        if (!found) {
            break;
        }
        found->users++;
        costs[i] = found;
    }
    replace_costs(cell, costs, i);
    return i == hierarchy->filter_count;
}

void witsi_cell_clear(witsi_cell* cell)
{
    replace_costs(cell, NULL, 0);
    free((void*)cell->gates);
    cell->gates = NULL;
}
