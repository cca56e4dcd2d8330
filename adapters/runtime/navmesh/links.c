// Finds the polygons on which links start and end. Only those near a change are looked for again.
#include "edit.h"

static const witsi_area_costs open_to_all = {0};

// Whether a change within the box can move either end, or stand in the way between them.
static bool is_affected(const witsi_graph* graph, const wits_box* changed, wits_vec3 from, wits_vec3 to)
{
    float reach = witsi_volume_reach(&graph->config) + graph->config.radius;
    return witsi_minf(from.x, to.x) - reach <= changed->max.x && witsi_maxf(from.x, to.x) + reach >= changed->min.x &&
           witsi_minf(from.z, to.z) - reach <= changed->max.z && witsi_maxf(from.z, to.z) + reach >= changed->min.z;
}

static witsi_offmesh_connection place_link(const witsi_graph* graph, const wits_nav_link* link, uint32_t area)
{
    witsi_nav_query query = {.graph = graph, .area_costs = &open_to_all};
    witsi_nav_location from = witsi_start_location(&query, link->from), to = witsi_start_location(&query, link->to);
    return (witsi_offmesh_connection){.from = from.point,
                                      .to = to.point,
                                      .from_poly = to.poly == WITSI_NONE ? WITSI_NONE : from.poly,
                                      .to_poly = to.poly,
                                      .id = link->id,
                                      .area = area,
                                      .one_way = link->one_way != 0};
}

// Whether a body would meet the obstacle on a drop or a jump, at any height between those of its ends.
static bool is_in_the_way(const witsi_nav_volume* obstacle, const witsi_tile_config* config,
                          const witsi_tile_link* link)
{
    float reach = witsi_volume_reach(config);
    wits_box way = witsi_box_grown(witsi_box_add_point((wits_box){link->from, link->from}, link->to),
                                   (wits_vec3){reach, 0, reach});
    wits_box ground = witsi_volume_ground(obstacle, config);
    if (!witsi_boxes_touch(&way, &ground)) {
        return false;
    }
    witsi_cutter cutter;
    witsi_cutter_of(obstacle, config, &cutter);
    double enter = 0, leave = 1;
    for (uint32_t i = 0; i < cutter.outline.count && enter < leave; i++) {
        double before = witsi_plane_distance(&cutter.outline.planes[i], link->from);
        double after = witsi_plane_distance(&cutter.outline.planes[i], link->to);
        if (before >= 0 && after >= 0) {
            return false;
        }
        if (before > 0) {
            enter = fmax(enter, before / (before - after));
        } else if (after > 0) {
            leave = fmin(leave, before / (before - after));
        }
    }
    return enter < leave;
}

static witsi_offmesh_connection place_generated_link(const witsi_graph* graph, const witsi_nav_features* features,
                                                     const witsi_tile_link* link)
{
    for (uint32_t i = 0; i < features->volumes.count; i++) {
        if (features->volumes.items[i].blocked && is_in_the_way(&features->volumes.items[i], &graph->config, link)) {
            return (witsi_offmesh_connection){.from_poly = WITSI_NONE};
        }
    }
    return place_link(graph, &(wits_nav_link){link->from, link->to, 0, link->id, true}, 0);
}

static void connect(witsi_graph* graph, witsi_offmesh_connection connection)
{
    for (int way = 0; connection.from_poly != WITSI_NONE && way < (connection.one_way ? 1 : 2); way++) {
        uint32_t* first = &graph->polys[connection.from_poly].first_connection;
        connection.next = *first;
        *first = graph->connections.count;
        graph->connections.items[graph->connections.count++] = connection;
        WITSI_SWAP(wits_vec3, connection.from, connection.to);
        WITSI_SWAP(uint32_t, connection.from_poly, connection.to_poly);
    }
}

static void connect_tile_links(witsi_graph* graph, const witsi_graph_edit* edit, witsi_graph_tile* tile)
{
    const witsi_tile_link* links = witsi_tile_arrays(tile->shape.built).links;
    bool is_new = tile->edit != WITSI_NONE && edit->tiles.items[tile->edit].recut;
    for (uint32_t i = 0; i < tile->shape.built->link_count; i++) {
        if (is_new || is_affected(graph, &edit->bounds, links[i].from, links[i].to)) {
            tile->links[i] = place_generated_link(graph, edit->features, &links[i]);
            graph->links_revision = graph->revision;
        }
        connect(graph, tile->links[i]);
    }
}

void witsi_graph_place_links(witsi_graph* graph, const witsi_graph_edit* edit)
{
    uint32_t count_before = graph->connections.count;
    for (uint32_t i = 0; i < count_before; i++) {
        graph->polys[graph->connections.items[i].from_poly].first_connection = WITSI_NONE;
    }
    graph->connections.count = 0;
    graph->given_links.count = edit->features->links.count;
    for (uint32_t i = 0; i < graph->given_links.count; i++) {
        const witsi_nav_link* given = &edit->features->links.items[i];
        if (edit->links_changed || is_affected(graph, &edit->bounds, given->link.from, given->link.to)) {
            graph->given_links.items[i] = place_link(graph, &given->link, given->item.area_index);
            graph->links_revision = graph->revision;
        }
        connect(graph, graph->given_links.items[i]);
    }
    for (uint32_t i = 0; i < graph->order.count; i++) {
        witsi_graph_tile* tile = &graph->tiles.items[graph->order.items[i]];
        if (tile->shape.built) {
            connect_tile_links(graph, edit, tile);
        }
    }
    if (graph->connections.count != count_before) {
        graph->links_revision = graph->revision;
    }
}
